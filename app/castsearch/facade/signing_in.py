"""The owner's token, and the sessions and links that stand in for it in a browser."""

from castsearch.facade.base import Base
from castsearch.manage import sessions


class SigningIn(Base):
    def token(self) -> str:
        """Return the secret that makes an HTTP client the owner."""
        return self._require_owner().token()

    def change_token(self) -> str:
        """Replace the token, end every session and sign-in link, and return the new token."""
        return sessions.change_token(self._require_owner())

    def sign_in_key(self) -> str:
        """Return a key for `/sign-in?key=`, which works once and for a day."""
        return sessions.issue(self._require_owner(), "link")

    def use_sign_in_key(self, key: str) -> bool:
        """Use up a link's key, and say whether it was good."""
        return sessions.end(self.runtime.archive, "link", key)

    def start_session(self) -> str:
        """Start a session for the owner's browser, and return the secret for its cookie."""
        return sessions.issue(self._require_owner(), "session")

    def has_session(self, secret: str) -> bool:
        return sessions.is_open(self.runtime.archive, "session", secret)

    def end_session(self, secret: str) -> None:
        sessions.end(self.runtime.archive, "session", secret)
