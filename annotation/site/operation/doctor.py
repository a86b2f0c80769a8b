"""Checking an installation, each thing after those on which it depends."""

from collections.abc import Callable

from annotation.site.operation import model_checks, site_checks
from annotation.site.operation.findings import Finding, Level


def examine() -> dict[str, Finding]:
    found = {"home": site_checks.check_home(), "database": site_checks.check_database()}

    def after(check: Callable[[], Finding], *needs: str) -> Finding:
        if site_checks.database_is_unborn():
            return Finding(Level.SKIPPED, "there is no database yet")
        if unmet := [name for name in needs if found[name].status != Level.OK]:
            return Finding(Level.SKIPPED, f"it needs the {unmet[0]}")
        return check()

    found["migrations"] = after(site_checks.check_migrations, "database")
    found["broker"] = site_checks.check_broker()
    found["storage"] = site_checks.check_storage()
    found["releases"] = after(site_checks.check_releases, "database", "migrations", "storage")
    found["workers"] = after(site_checks.check_workers, "database", "migrations")
    found["leftovers"] = after(site_checks.check_leftovers, "database", "migrations")
    found["torch"] = model_checks.check_torch()
    readable = found["migrations"].status == Level.OK
    found["encoder"] = model_checks.check_encoders(
        model_checks.encoders_in_use() if readable else ()
    )
    found["spacy"] = model_checks.check_spacy()
    found["tls"] = site_checks.check_tls()
    found["disk"] = site_checks.check_disk()
    return found
