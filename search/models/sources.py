from django.db import models

from search.models.spec import Spec


class SourceFile(models.Model):
    """The bytes of an imported file, once however often it was imported."""

    sha256 = models.CharField(max_length=64, unique=True, db_collation="C")
    size = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return self.sha256


class SourceChunk(models.Model):
    file = models.ForeignKey(SourceFile, on_delete=models.CASCADE, related_name="chunks", db_index=False)
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(name="source_chunk_number", fields=["file", "number"])]

    def __str__(self) -> str:
        return f"Piece {self.number}"


class Origin(models.Model):
    """The file that a spec was last read from, under the name that it had then."""

    spec = models.OneToOneField(Spec, primary_key=True, on_delete=models.CASCADE, related_name="origin")
    file = models.ForeignKey(SourceFile, on_delete=models.PROTECT, related_name="origins")
    name = models.TextField()

    def __str__(self) -> str:
        return self.name

    @property
    def is_pdf(self) -> bool:
        return self.name.lower().endswith(".pdf")
