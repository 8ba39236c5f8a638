"""Opened ballots, kept encrypted so that each seal is opened once. Deleting a vault loses nothing but time."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import UUID

import msgspec
from django.conf import settings

from foundation.frames import HEX_ID
from foundation.models import Job
from sampling.models import Wave
from surveys.ballots import keys
from surveys.ballots.seal import Ballot, unseal

Sealed = tuple[str, int, bytes]  # the visit's id in hex, its ballot paper, its seal
Vault = dict[bytes, Ballot | None]
AT_ONCE = 200
THREADS = 2  # the curve's arithmetic runs outside Python's lock, but the rest leaves no room for a third


def open_ballots(
    wave: Wave, sealed: Sequence[Sealed], report: Callable[[float], None] = lambda share: None
) -> list[Ballot | None]:
    path = Path(settings.MEDIA_ROOT) / "vaults" / str(wave.pk)
    vault = msgspec.msgpack.decode(keys.decrypt(path.read_bytes()), type=Vault) if path.exists() else {}
    names = [hashlib.sha256(b"%s%d|%s" % (visit.encode(), paper, seal)).digest()[:16] for visit, paper, seal in sealed]
    if new := [(name, item) for name, item in zip(names, sealed, strict=True) if name not in vault]:
        key = keys.private_key(wave.study)

        def opened(start: int) -> Vault:
            part = new[start : start + AT_ONCE]
            return {name: unseal(key, UUID(visit), paper, bytes(seal)) for name, (visit, paper, seal) in part}

        with ThreadPoolExecutor(THREADS) as pool:
            for done, ballots in enumerate(pool.map(opened, range(0, len(new), AT_ONCE))):
                vault |= ballots
                report(done * AT_ONCE / len(new))
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(keys.encrypt(wave.study, msgspec.msgpack.encode(vault)))
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    return [vault[name] for name in names]


def open_new(job: Job, wave_id: int) -> None:
    """Open ballots soon after they arrive, so that a projection need not wait for them."""
    wave = Wave.objects.get(pk=wave_id)
    sealed = wave.visits.accepted().interviews().exclude(paper=None)
    open_ballots(wave, list(sealed.exclude(seal=b"").values_list(HEX_ID, "paper", "seal")), job.report)
