"""Which migrations a database has had, and building one that has had a backup's."""

from collections.abc import Collection
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotation.site.backups.manifest import Migration
from annotation.site.backups.tables import TRANSIENT


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def unknown_migrations(migrations: Collection[Migration]) -> list[str]:
    """Those that this version does not have, as `app.name`."""
    loader = MigrationLoader(None)
    squashed = {old for each in loader.replacements.values() for old in each.replaces}
    return sorted(map(".".join, {*migrations} - loader.disk_migrations.keys() - squashed))


def pending_migrations() -> list[str]:
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return [str(migration) for migration, _backwards in plan]


def models_after(migrations: Collection[Migration]) -> Apps:
    """The models as those migrations left them, whatever the code has become since."""
    loader = MigrationLoader(None)
    return loader.project_state(_latest(migrations, loader)).apps


def own_tables() -> list[str]:
    """The database's tables that are Polyseme's, those of a later version included."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def rebuild(migrations: Collection[Migration], tables: Collection[str]) -> None:
    """Leave the tables of these migrations, with no rows, and no other table."""
    # An accident may have dropped a table, or made one, behind the migrations' back.
    if applied_migrations() != sorted(migrations) or {*own_tables()} - TRANSIENT != {*tables}:
        with connection.schema_editor() as editor:
            for table in own_tables():
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
        executor = MigrationExecutor(connection, _settle)
        executor.migrate(_latest(migrations, executor.loader))
        connection.check_constraints()
    # Resetting PostgreSQL's sequences also makes a rollback undo what is done to them next.
    emptied = [table for table in own_tables() if table != "django_migrations"]
    flush = connection.ops.sql_flush(no_style(), emptied, reset_sequences=True)
    connection.ops.execute_sql_flush(flush)


def upgrade() -> None:
    executor = MigrationExecutor(connection, _settle)
    executor.migrate(executor.loader.graph.leaf_nodes())
    # It makes the content types and permissions of new models.
    emit_post_migrate_signal(0, False, connection.alias)


def _latest(migrations: Collection[Migration], loader: MigrationLoader) -> list[Migration]:
    """Those on which none of the others depends."""
    nodes = loader.graph.node_map
    known = nodes.keys() & migrations
    return sorted(known - {parent.key for each in known for parent in nodes[each].parents})


def _settle(action: str, *_: Any) -> None:
    # The migrations share a transaction, and PostgreSQL alters no table that has checks pending.
    if action == "apply_start" and connection.vendor == "postgresql":
        connection.check_constraints()
