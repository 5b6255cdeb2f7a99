"""The owner's saved searches."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from castsearch.facade.alerting import Alert
from castsearch.facade.records import Page
from castsearch.web.access import Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, slice_of
from castsearch.web.rendering.addresses import Here

router = APIRouter(tags=["Alerts"])


class NewAlert(BaseModel):
    model_config = ConfigDict(extra="forbid")

    query: str = ""
    address: str = Field(max_length=2_000, description="An Apprise address. It is never given back.")
    show: list[str] = Field([], max_length=100, description="Ids or titles.")
    speaker: list[str] = Field([], max_length=100)
    private: bool = Field(False, description="Also quote private episodes.")


@router.get("/alerts", response_model=Page[Alert])
def list_alerts(archive: Owner, limit: Limit = 100, cursor: Cursor = None) -> JSON:
    """The saved searches, with the last failure of each."""
    return JSON(slice_of(archive.alerts(), limit, cursor))


@router.post("/alerts", status_code=201, response_model=Alert)
def add_alert(request: Request, archive: Owner, alert: NewAlert) -> JSON:
    """Have each sync send a search's new mentions to an address."""
    return JSON(archive.add_alert(**alert.model_dump(), origin=Here.of(request).origin), 201)


@router.post("/alerts/{alert_id}/test", status_code=204)
def test_alert(archive: Owner, alert_id: Id) -> None:
    """Send a trial message."""
    archive.test_alert(alert_id)


@router.delete("/alerts/{alert_id}", status_code=204)
def delete_alert(archive: Owner, alert_id: Id) -> None:
    """Delete an alert and its address."""
    archive.remove_alert(alert_id)
