"""The one exception that stands for a user's mistake."""


class PitchfitError(Exception):
    """Bad input. The message names the file, the line or key, and the mend.

    The command prints it without a traceback.

    Example:
        >>> try:
        ...     AgentConfig.load("agent.json")
        ... except PitchfitError as error:
        ...     print(error)
    """
