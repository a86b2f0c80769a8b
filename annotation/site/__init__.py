"""Running a site: backups, its status, the checks of `doctor`, and erasing a person."""
