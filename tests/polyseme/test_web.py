import socket
import sys

import pytest
from django.core.management import CommandError, call_command


@pytest.mark.skipif(sys.platform != "linux", reason="only there do the processes share a port")
def test_web_does_not_share_the_port_of_another_site():
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        with pytest.raises(CommandError, match=f"Cannot listen on {address}.*in use"):
            call_command("web", bind=address)
