"""What a test's requests leave behind: the latest response, and cookies."""

from typing import TYPE_CHECKING

from symtest import Context, Failed, Outcome, Status
from symtest_flags import Settings

from ._messages import Response

if TYPE_CHECKING:
    from ._cookies import Jar


class Visit:
    """One for each test."""

    def __init__(self) -> None:
        self.response: Response | None = None
        self._jar: Jar | None = None
        self._attempt: list[Outcome] | None = None
        self._jars_before_steps: dict[int, Jar] = {}

    @classmethod
    def of(cls, context: Context) -> "Visit":
        return context.state(cls, cls)

    def jar(self, context: Context) -> "Jar | None":
        """None without the setting `cookies`. A retry gets it as it was before the first try."""
        if not Settings.of(context.case).cookies:
            return None
        from ._cookies import Jar

        # Each attempt at a step has a new list of outcomes, which starts with the same call.
        if context.outcomes is not self._attempt:
            self._attempt = context.outcomes
            step = id(context.outcomes[0].call if context.outcomes else context.call)
            self._jar = self._jars_before_steps.setdefault(step, self._jar or Jar()).copy()
        return self._jar


def latest_response(context: Context) -> Response:
    """The answer to the test's latest `send`. Raises Failed if there is none."""
    if (response := Visit.of(context).response) is None:
        message = "there is no response to check; send a request first"
        raise Failed(message, status=Status.ERROR, fault=True)
    return response
