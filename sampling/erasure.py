"""What sampling erases when fieldwork is over. Probabilities, ages and sexes stay, since the weights need them."""

from foundation.erasing import erases
from foundation.models import Study
from sampling.models import Person, SampledBooth


@erases("Voters' names, relatives, addresses, serial numbers and voter ids")
def erase_people(study: Study) -> None:
    Person.objects.filter(booth__wave__study=study).update(serial=None, name="", relative="", house="", voter_id="")
    SampledBooth.objects.filter(wave__study=study).update(struck_off=[])


@erases("The seed that picked people")
def erase_person_seeds(study: Study) -> None:
    for wave in study.waves.all():
        wave.erased_seed_hash, wave.person_seed = wave.person_seed_hash, ""
        wave.save()
