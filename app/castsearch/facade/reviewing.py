"""Review what is held from visitors, and what was removed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from castsearch.facade.base import Base, check_choice
from castsearch.jobs.report import Report

if TYPE_CHECKING:
    from castsearch.manage.held import Decision
    from castsearch.store.sources.holds import HeldEpisode
    from castsearch.store.sources.removed import RemovedEpisode


class Reviewing(Base):
    def held(self) -> list[HeldEpisode]:
        """List the episodes that are held from visitors, each with the reason."""
        from castsearch.store.sources import holds

        with self._require_owner().database.read() as connection:
            return holds.held(connection)

    def decide(self, episode_id: int, decision: Decision) -> str:
        """Publish a held episode, merge it into the one that it repeats, or drop it. Return what came of it."""
        from castsearch.manage.held import decide

        check_choice("decision", decision, ("publish", "merge", "drop"))
        with self._changing(new_text=decision != "drop") as archive:
            return decide(archive, episode_id, decision)

    def removed_episodes(self) -> list[RemovedEpisode]:
        """List the episodes that were removed one by one, the last first."""
        from castsearch.store.sources import removed

        with self._require_owner().database.read() as connection:
            return removed.listed(connection)

    def restore_episode(self, episode_id: int) -> Report:
        """Bring back a removed episode from its feed or its file."""
        from castsearch.manage.remove import restore_episode

        with self._changing(new_text=True) as archive:
            return restore_episode(archive, episode_id, self.runtime.progress)
