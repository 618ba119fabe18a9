"""The ways a call to a portal fails. Each message is a sentence for the caller."""

from rest_framework.exceptions import APIException


class PortalError(APIException):
    status_code = 502

    def __init__(self, problem: str, *, advice: str = "") -> None:
        """`advice` is for programs, and admin leaves it out."""
        super().__init__(f"{problem} {advice}".strip())
        self.problem = problem


class AddressRefused(PortalError):
    status_code = 400


class Unavailable(PortalError):
    """The network failed or the portal is down, which says nothing of what it can do."""


class TimedOut(Unavailable):
    status_code = 504


class Busy(Unavailable):
    status_code = 503

    def __init__(self, message: str, wait: float) -> None:
        super().__init__(message)
        # Becomes the Retry-After header.
        self.wait = max(wait, 1)


class NotCkan(PortalError):
    pass


class Declined(PortalError):
    """The portal answered this request with an error, and may well answer another."""

    def __init__(self, problem: str, portal_status: int, *, advice: str = "") -> None:
        super().__init__(problem, advice=advice)
        self.portal_status = portal_status
        # Passing on a 401 or 403 would tell the caller that their own token is at fault.
        self.status_code = {400: 400, 404: 404, 409: 400}.get(portal_status, 502)
