"""What is law or custom at the polls in one country, and not in the next."""

from django.db import models


class Finger(models.TextChoices):
    LEFT_FOREFINGER = "left_forefinger", "Left forefinger"
    RIGHT_FOREFINGER = "right_forefinger", "Right forefinger"
    LEFT_THUMB = "left_thumb", "Left thumb"
    RIGHT_THUMB = "right_thumb", "Right thumb"
    LEFT_LITTLE_FINGER = "left_little_finger", "Left little finger"
    RIGHT_LITTLE_FINGER = "right_little_finger", "Right little finger"
    ANY = "any", "Any finger"
    NONE = "none", "Voters are not inked"


class NoneOption(models.TextChoices):
    """How a voter may choose nobody. Either kind of line is the party NOTA, which takes votes and never wins."""

    NOTA = "nota", "None of the above"
    BLANK = "blank", "Blank vote"
    ABSENT = "absent", "Not offered"


class BallotLook(models.TextChoices):
    MACHINE = "machine", "A voting machine, with a button beside each candidate"
    PAPER = "paper", "A paper, with a box beside each candidate"
    LISTS = "lists", "Party lists, with a box beside each party"


class Customs(models.Model):
    """The defaults are India's."""

    in_india = models.BooleanField(
        "Indian terms and standard questionnaire",
        default=True,
        help_text="Pages name India's laws and official files, and the standard questionnaire is the Indian one.",
    )
    ink = models.CharField(
        "the finger that is inked",
        max_length=24,
        choices=Finger,
        default=Finger.LEFT_FOREFINGER,
        help_text="A post-poll counts those who show the mark. With no ink, it takes the respondent's word.",
    )
    none_option = models.CharField(
        "a line for choosing nobody", max_length=8, choices=NoneOption, default=NoneOption.NOTA
    )
    ballot_look = models.CharField("the ballot's look", max_length=8, choices=BallotLook, default=BallotLook.MACHINE)

    class Meta:
        abstract = True

    @property
    def inked(self) -> bool:
        return self.ink != Finger.NONE

    @property
    def none_label(self) -> str:
        """What pages call the party NOTA. Past results may hold it though this ballot does not."""
        if self.none_option == NoneOption.NOTA and self.in_india:
            return "NOTA"
        return "No party" if self.none_option == NoneOption.ABSENT else self.get_none_option_display()

    def has_use_for(self, column: str) -> bool:
        """Whether a column of a table means anything here."""
        return {"ink": self.inked, "reservation": self.in_india}.get(column, True)

    def party_label(self, party: str) -> str:
        return self.none_label if party == "NOTA" else party
