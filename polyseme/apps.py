from django.apps import AppConfig
from django.utils.translation import gettext

from core.translation import translate_with


class PolysemeConfig(AppConfig):
    name = "polyseme"

    def ready(self) -> None:
        translate_with(gettext)
