from dataclasses import asdict
from typing import Any

from django.core.management import CommandError

from annotation.management.base import PolysemeCommand, Result
from annotation.site.operation.doctor import examine
from annotation.site.operation.findings import Level


class Command(PolysemeCommand):
    help = "Say what this installation lacks, and how to get it. It changes nothing."

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        if self._missing:
            raise CommandError(f"Missing: {', '.join(self._missing)}.")

    def run(self, **options: Any) -> Result:
        findings = examine()
        self._missing = [name for name, each in findings.items() if each.status == Level.MISSING]
        checks = {name: asdict(finding) for name, finding in findings.items()}
        return {"ok": not self._missing, "checks": checks}

    def describe(self, result: Result) -> str:
        lines = []
        for name, check in result["checks"].items():
            lines.append(f"{check['status']:9}{name:12}{check['found']}")
            if check["remedy"]:
                lines.append(f"{'':21}{check['remedy']}")
        return "\n".join(lines)
