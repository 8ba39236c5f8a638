"""Stored files that hold votes."""

from foundation.models import Study
from foundation.private_files import overwrite
from foundation.stored_files import StoredFile
from surveys.ballots import keys


class EncryptedFile(StoredFile):
    """Without the ballot key it is not lost: reading it then asks for the key."""

    def opened(self, data: bytes) -> bytes:
        try:
            return keys.decrypt(data)
        except keys.Undecryptable:
            raise self.lost("is damaged") from None

    def write(self, study: Study, data: bytes) -> None:
        overwrite(self.path, keys.encrypt(study, data))
