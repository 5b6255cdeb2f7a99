"""The show that each folder's episodes go to, and how a show and its privacy follow a folder that moves."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from castsearch.identity.folder_moves import KnownFolder
from castsearch.sources.folders.changes import folder_inode
from castsearch.sources.folders.grouping import Group
from castsearch.sources.folders.names import printable
from castsearch.store import episodes, shows
from castsearch.store.database import Connection
from castsearch.store.shows import Show
from castsearch.store.sources import folders, holds
from castsearch.store.sources.folders import Folder


class Homes:
    """Lasts for one transaction. `before` are the folders as the scan found them."""

    def __init__(self, connection: Connection, before: Mapping[str, Folder]) -> None:
        self._connection, self.before = connection, before
        self._options: dict[Path, dict[str, Any]] = {}
        self._shows: dict[int, Show] = {}
        self._show_ids: dict[Path, int] = {}

    def options_for(self, group: Group) -> dict[str, Any]:
        path = next((group.folder / file.name for file in group.files if file.is_named), group.folder)
        if path not in self._options:
            self._options[path] = folders.options_at(self._connection, path)
        return self._options[path]

    def show(self, show_id: int) -> Show:
        if show_id not in self._shows and (show := shows.get(self._connection, show_id)):
            self._shows[show_id] = show
        return self._shows[show_id]

    def show_for(self, group: Group) -> Show:
        """The one that the owner named, or the folder's, which is made if there is none."""
        if named := self.options_for(group).get("show_id"):
            return self.show(named)
        if (folder := group.folder) not in self._show_ids:
            self._show_ids[folder] = self._show_at(folder) or self._join_home(group) or self._create_show(folder)
        return self.show(self._show_ids[folder])

    def is_private_alone(self, group: Group) -> bool:
        """Whether the owner added this very episode as private, by its file or by its own folder."""
        if not self.options_for(group).get("private"):
            return False
        is_inherited = folders.options_at(self._connection, group.folder.parent).get("private")
        return group.is_named or (not is_inherited and folders.shares_show(self._connection, group.folder))

    def gather(self, group: Group, show: Show) -> Show:
        """Return the show for an episode whose own folder the first release made a show of, unless that was edited."""
        if group.home is None or self._show_at(group.folder) != show.id:
            return show
        given = folders.options_at(self._connection, group.folder)
        is_as_made = all(getattr(show, name) == given.get(name) for name in show.edited)
        home_id = self._show_at(group.home)
        is_open = not (home_id and self.show(home_id).removed)
        if is_as_made and is_open and len(episodes.ids_of_show(self._connection, show.id)) == 1:
            return self.show(self._join_home(group) or show.id)
        return show

    def is_in_doubt(self, folder: Path) -> bool:
        """Whether it may be, or lie in, a private show's folder that was renamed with none of its episodes in it.

        A new folder may get a deleted one's inode, so the doubt ends once the owner publishes what it held.
        """
        if not self._private_inodes or self._show_at(folder) in holds.shows_cleared(self._connection):
            return False
        was = ((each, self._private_inodes.get(folder_inode(each))) for each in (folder, *folder.parents))
        return any(old and old.show_id != self._show_at(each) for each, old in was)

    def describe(self, paths: Iterable[str]) -> dict[str, KnownFolder]:
        """Describe those of these folders that had a show."""
        described = {}
        for path in paths:
            before, inode = self.before.get(path), folder_inode(path)
            named = folders.options_at(self._connection, Path(path)).get("show_id") if inode is None else None
            if show_id := named or (before and before.show_id):
                show = self.show(show_id)
                has_left = inode is None or (before is not None and before.inode not in (None, inode))
                described[path] = KnownFolder(show_id, show.private or show.removed, has_left)
        return described

    def take_over(self, new: Path, old: Path, show_id: int) -> None:
        """Give a folder the show of the one that it was, unless that would bring a public show into a private place."""
        show = self.show(show_id)
        home = next(
            (each for each in old.parents if (known := self.before.get(str(each))) and known.show_id == show_id), None
        )
        has_left_home = home is not None and home.exists() and not new.is_relative_to(home)
        if show.private or show.removed or not (self._is_private(new) or has_left_home):
            folders.set_show(self._connection, new, show_id, folder_inode(new))
            if home and not home.exists():
                self._move_home(new, old.relative_to(home), show_id)
        self._carry_privacy(old, new)

    def _move_home(self, new: Path, inside: Path, show_id: int) -> None:
        """Give its show to the new place of a folder of episodes' folders, which may have no files to tell it by."""
        if new.parts[-len(inside.parts) :] == inside.parts:
            home = new.parents[len(inside.parts) - 1]
            if home not in self._were_there:
                folders.set_show(self._connection, home, show_id, folder_inode(home))

    def _join_home(self, group: Group) -> int | None:
        """Put an episode's own folder into the show around it, unless it has other options or other privacy."""
        home, folder, connection = group.home, group.folder, self._connection
        if home is None or folders.options_at(connection, folder) != folders.options_at(connection, home):
            return None
        if self._is_private(folder) != self._is_private(home):
            return None
        show_id = self._show_at(home) or self._create_show(home)
        if (own := self._show_at(folder)) and self.show(own).private and not self.show(show_id).private:
            return None  # The owner has published the show around it since they added both as private.
        folders.set_show(connection, folder, show_id, folder_inode(folder))
        return show_id

    def _carry_privacy(self, old: Path, new: Path) -> None:
        """A private tree that has moved stays private, also for the folders that appear in it later."""
        while True:
            if self._is_private(old) and not self._is_private(new):
                folders.remember(self._connection, new, True, {"private": True})
            old, new = old.parent, new.parent
            if old.exists() or new == new.parent or new in self._were_there:
                return

    def _create_show(self, folder: Path) -> int:
        show_id = shows.create(self._connection, title=printable(folder.name) or "Files")
        options = folders.options_at(self._connection, folder) | ({"private": True} if self._is_private(folder) else {})
        if options:
            shows.update(self._connection, show_id, by_owner=True, **options)
        folders.set_show(self._connection, folder, show_id, folder_inode(folder))
        return show_id

    def _is_private(self, folder: Path) -> bool:
        """Whether it was added as private, or the nearest show at or above it is."""
        nearest = next(filter(None, map(self._show_at, (folder, *folder.parents))), None)
        is_in_a_private_show = nearest is not None and self.show(nearest).private
        return is_in_a_private_show or bool(folders.options_at(self._connection, folder).get("private"))

    def _show_at(self, folder: Path) -> int | None:
        return folders.show_of(self._connection, folder)

    @cached_property
    def _private_inodes(self) -> dict[int | None, Folder]:
        private = {show.id for show in shows.present(self._connection) if show.private}
        return {each.inode: each for each in self.before.values() if each.inode and each.show_id in private}

    @cached_property
    def _were_there(self) -> set[Path]:
        return {each for path in map(Path, self.before) for each in (path, *path.parents)}
