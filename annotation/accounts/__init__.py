"""Accounts, and the ways into one."""
