"""Reading API requests within stated limits."""

from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import JSONParser

MAX_NESTING = 12


class TooLarge(APIException):
    status_code = 413


class BoundedJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise TooLarge(f"A request may hold {limit // 2**20} MB at most.")
        too_deep = ParseError(f"JSON may be nested {MAX_NESTING} deep at most.")
        try:
            data = super().parse(BytesIO(body), media_type, parser_context)
        except RecursionError:
            raise too_deep from None
        level = [data] if isinstance(data, dict | list) else []
        for _ in range(MAX_NESTING):
            inside = (value for item in level for value in (item.values() if isinstance(item, dict) else item))
            level = [value for value in inside if type(value) is dict or type(value) is list]
        if level:
            raise too_deep
        return data
