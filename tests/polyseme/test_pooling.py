"""A site behind a real PgBouncer."""

import psycopg

from tests.services import running_pgbouncer, running_postgres
from tests.sites import Site

XML = (
    '<corpus><text id="d0"><sentence id="d0.s0">'
    '<instance id="d0.s0.t0" lemma="aller" pos="V">Va</instance></sentence></text></corpus>'
)
PREPARED_READ = (
    "from django.db import connection; from annotation.models import CampaignLemma; "
    "print(CampaignLemma.objects.get().sense_on_offer('aller-1').key, "
    "connection.cursor().execute('SHOW jit').fetchone()[0])"
)


def test_a_site_works_through_a_pooler_in_both_modes(tmp_path):
    (tmp_path / "x.data.xml").write_text(XML)
    (tmp_path / "x.gold.key.txt").write_text("d0.s0.t0 aller-1\n")
    site = Site(tmp_path / "home")
    with running_postgres("fsync=off") as postgres:
        with running_pgbouncer(postgres, "transaction") as pooler:
            site.environment |= {"DATABASE_URL": pooler.url, "POLYSEME_PLAIN_QUERIES": "1"}
            site.command("import_dataset", tmp_path / "x.data.xml", "--name", "x")
            assert site.command("export", "x", "--out", tmp_path / "gold")["exported"] == 1
            with psycopg.connect(postgres.url) as direct:
                locks = direct.execute("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'")
                assert locks.fetchone() == (0,)
        with running_pgbouncer(postgres, "session") as pooler:
            site.environment |= {"DATABASE_URL": pooler.url, "POLYSEME_PLAIN_QUERIES": ""}
            assert site.run("shell", "-c", PREPARED_READ).stdout.split()[-2:] == ["aller-1", "off"]
