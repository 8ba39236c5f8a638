"""Who, of those interviewed after the poll, took part in it."""

import pandas as pd

UNASKED = "unasked"  # in the `ink` column, of someone who was never asked to show a finger


def took_part(people: pd.DataFrame, inked: bool) -> pd.Series:
    """ "yes", "no", or blank where it is not known. `people` has `ink`, `voted` and `party`.

    The ink mark decides, where voters are `inked` and it was asked for. Otherwise the respondent's word does, and to
    mark a ballot without denying having voted is to say yes.
    """
    voted = people["voted"].astype("boolean").fillna(people["party"].ne("").astype("boolean").where(lambda cast: cast))
    word = voted.map({True: "yes", False: "no"}).fillna("").astype(str)
    return people["ink"].astype(str).where(people["ink"].ne(UNASKED) & inked, word)
