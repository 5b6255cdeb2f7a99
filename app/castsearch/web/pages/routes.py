"""Every page's router."""

from castsearch.web.pages import (
    api_docs,
    assets,
    chapters,
    edits,
    episode,
    following,
    home,
    library,
    review,
    search,
    search_exports,
    sharing,
    shows,
    sign_in,
    speakers,
    spellings,
    topics,
    trends,
)

_MODULES = (
    search,
    assets,
    home,
    episode,
    topics,
    trends,
    shows,
    search_exports,
    library,
    spellings,
    review,
    edits,
    chapters,
    speakers,
    sign_in,
    api_docs,
    following,
    sharing,
)
ROUTERS = [module.router for module in _MODULES]
