class UserError(Exception):
    """Bad usage or unreadable input. The message names the cause; the command exits with status 2."""
