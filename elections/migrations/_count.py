"""Moving what a release stored of the result into the count. Migrations depend on it, so it must not change."""

from collections import Counter

from elections.migrations._labels import row_for
from foundation.tables.layout import plain


def add_lines(apps, study, lines):
    """Each line has a state's and a party's labels, and a count line's other fields."""
    states, parties = (_rows(apps, kind, study, {line[kind] for line in lines}) for kind in ("state", "party"))
    model = apps.get_model("elections", "CountLine")
    model.objects.bulk_create(
        model(
            study_id=study,
            state_id=states[line["state"]],
            party_id=parties[line["party"]],
            seat=line.get("seat", ""),
            candidate=line.get("candidate") or "",
            serial=line.get("serial"),
            votes=line.get("votes", 0),
        )
        for line in lines
    )


def _rows(apps, kind, study, labels):
    """Two labels of one result that differ only in case, as SaSP and SASP do, stay apart."""
    aliases = apps.get_model("elections", "Alias").objects.filter(study=study).exclude(**{kind: None})
    agreed, alike = dict(aliases.values_list("spelling", kind)), Counter(map(plain, labels))
    return {
        label: agreed.get(label) or row_for(apps, kind, study, label, alike[plain(label)] == 1)
        for label in sorted(labels)
    }
