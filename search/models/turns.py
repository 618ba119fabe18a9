"""Imports into a library or project take turns with deletes in it."""

from collections.abc import Iterable
from typing import Any, TypeVar
from uuid import UUID

from django.db import models, transaction

from specr.database import fetch_rows

Deleted = tuple[int, dict[str, int]]
Row = TypeVar("Row", bound="DeletedInTurn")


def take_turn(owner_ids: Iterable[UUID], *, shared: bool = False) -> None:
    """Until the transaction ends. Imports share a turn; deleting, undoing and cancelling need it alone.

    Unlike a row lock, an advisory lock is fair: a delete is not kept waiting by a stream of sections.
    """
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    for owner_id in sorted(set(owner_ids)):
        fetch_rows(f"SELECT {function}(hashtextextended(%s, 0))", [f"turn {owner_id}"], prepared=False)


class InTurn(models.QuerySet[Row]):
    def delete(self) -> Deleted:
        # Before Django lists the rows that go too; `pre_delete` comes after that.
        with transaction.atomic():
            take_turn(row.owner_id for row in self.all())
            return super().delete()


class DeletedInTurn(models.Model):
    objects = InTurn.as_manager()

    class Meta:
        abstract = True

    def delete(self, *args: Any, **kwargs: Any) -> Deleted:
        with transaction.atomic():
            take_turn([self.owner_id])
            return super().delete(*args, **kwargs)

    @property
    def owner_id(self) -> UUID:
        raise NotImplementedError
