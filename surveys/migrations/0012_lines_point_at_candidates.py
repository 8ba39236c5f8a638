"""Papers' lines and lettering are tied to candidates, matched as release 0.1.0 matched them, so no figure changes.

No ballot is opened. Whoever is on a paper but no longer on the list becomes a withdrawn candidate.
"""

from collections import Counter, defaultdict
from operator import itemgetter

from django.db import migrations, models

from elections.migrations._labels import row_for, settle


def standing_by_seat(apps):
    found = defaultdict(list)
    rows = apps.get_model("elections", "Candidate").objects.filter(withdrawn=False)
    for pk, seat, serial, name, party in rows.values_list("pk", "seat", "serial", "name", "party__name"):
        found[seat].append({"pk": pk, "serial": serial, "name": name, "party": party})
    return found


def matched(lines, standing):
    """Each line's candidate, by the fullest description that is unique on both lists."""
    found = [None] * len(lines)
    for fields in (("serial", "name", "party"), ("name", "party"), ("party",), ("name",)):
        describe = itemgetter(*fields)
        then, now = (Counter(map(describe, each)) for each in (lines, standing))
        ids = {describe(candidate): candidate["pk"] for candidate in standing}
        for place, line in enumerate(lines):
            if found[place] is None and (key := describe(line)) not in ("", "IND") and then[key] == now[key] == 1:
                found[place] = ids[key]
    return found


def point_lines(apps, editor):
    candidates, link = apps.get_model("elections", "Candidate").objects, apps.get_model("surveys", "PaperLine")
    standing, withdrawn, links = standing_by_seat(apps), {}, []
    papers = apps.get_model("surveys", "BallotPaper").objects.order_by("pk")
    for paper, study, seat, lines in list(papers.values_list("pk", "seat__study", "seat", "lines")):
        namesakes = Counter()
        for line, candidate in zip(lines, matched(lines, standing[seat]), strict=True):
            if line["party"] == "NOTA":
                continue
            if candidate is None:
                who = seat, line["name"], line["party"]
                namesakes[who] += 1
                if (who, namesakes[who]) not in withdrawn:
                    party = row_for(apps, "party", study, line["party"])
                    shown = {"serial": line["serial"], "name": line["name"], "local_name": line.get("local_name", "")}
                    row = candidates.create(seat_id=seat, party_id=party, withdrawn=True, **shown)
                    withdrawn[who, namesakes[who]] = row.pk
                candidate = withdrawn[who, namesakes[who]]
            links.append(link(paper_id=paper, serial=line["serial"], candidate_id=candidate))
    link.objects.bulk_create(links, batch_size=5000)
    settle(editor)


def move_lettering(apps, editor):
    """It follows a candidate to a new serial. Between namesakes who have moved, it cannot choose."""
    candidates, seats = (apps.get_model("elections", model).objects for model in ("Candidate", "Seat"))
    standing, given = standing_by_seat(apps), defaultdict(dict)
    for row in apps.get_model("surveys", "Lettering").objects.all():
        if row.party == "NOTA":
            seats.filter(pk=row.seat_id).update(nota_name=row.local_name, nota_symbol=row.symbol)
        else:
            given[row.seat_id, row.name, row.party][row.serial] = {"local_name": row.local_name, "symbol": row.symbol}
    for (seat, *who), known in given.items():
        alike = [each for each in standing[seat] if [each["name"], each["party"]] == who]
        if len(known) == len(alike) == 1:
            known = {alike[0]["serial"]: next(iter(known.values()))}
        if known.keys() == {each["serial"] for each in alike}:
            for each in alike:
                candidates.filter(pk=each["pk"]).update(**known[each["serial"]])
    settle(editor)


class Migration(migrations.Migration):
    dependencies = [("elections", "0005_lasting_candidates"), ("surveys", "0011_analyses_of_several_waves")]

    operations = [
        migrations.CreateModel(
            "PaperLine",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("serial", models.PositiveSmallIntegerField()),
                ("paper", models.ForeignKey("surveys.ballotpaper", models.CASCADE, related_name="+", db_index=False)),
                ("candidate", models.ForeignKey("elections.candidate", models.PROTECT, related_name="paper_lines")),
            ],
            {"constraints": [models.UniqueConstraint(fields=("paper", "serial"), name="one_line_a_serial")]},
        ),
        migrations.RunPython(point_lines),
        migrations.RunPython(move_lettering),
        migrations.DeleteModel("Lettering"),
    ]
