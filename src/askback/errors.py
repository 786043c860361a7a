"""The one family of errors that bad input raises. Each message names the cause."""


class AskbackError(Exception):
    """Something that the user can put right. The command line prints it and exits 2."""


class InputError(AskbackError):
    """A turn, an option or a stored conversation is malformed."""


class DomainError(AskbackError):
    """The domain file is wrong."""


class DataError(AskbackError):
    """A table, database or feed cannot be read."""


class ModelError(AskbackError):
    """A POMDP, or a policy for one, is malformed or too large."""


class LanguageError(AskbackError):
    """A language is missing or breaks its contract."""


class SpeechError(AskbackError):
    """Audio cannot be read or played, or a recogniser or voice is not there."""


class TrainingError(AskbackError):
    """What training wrote is missing, damaged or out of date."""
