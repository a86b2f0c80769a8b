"""Getting into an account, one's own account, and the administrator's pages for everyone's."""
