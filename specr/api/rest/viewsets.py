"""A DRF viewset for each path, whose actions call the operations."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.datastructures import MultiValueDict
from rest_framework.exceptions import ParseError
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.viewsets import ViewSet

from specr.api.arguments import takes_files
from specr.api.operations import Download, Operation
from specr.api.rest.envelope import download_response, success_response
from specr.api.rest.media import JsonParser


class OperationViewSet(ViewSet):
    """Serves every path, except one whose operations a subclass lists."""

    # By HTTP method.
    operations: Mapping[str, Operation] = {}
    # A subclass's own actions, by HTTP method, in place of `answer`.
    action_names: Mapping[str, str] = {}

    def answer(self, request: Request, **in_path: str) -> HttpResponseBase:
        operation = self.operations["GET" if request.method == "HEAD" else str(request.method)]
        body = {} if operation.method == "GET" else request.data
        if not isinstance(body, Mapping):
            raise ParseError("The body must be a JSON object.")
        arguments: MultiValueDict[str, object] = MultiValueDict()
        for source in (request.query_params, body, in_path):
            arguments.update(source)
        reply = operation(request.user, arguments)
        if isinstance(reply.data, Download):
            return download_response(reply.data)
        return success_response(reply, operation.status)


def operation_urls(published: Iterable[Operation]) -> list[URLPattern]:
    """`published` is sorted by path, so that `specs/export` stands before `specs/{id}`."""
    named = {own.path: view for view in OperationViewSet.__subclasses__() for own in view.operations.values()}
    urls: list[URLPattern] = []
    for template, found in groupby(published, key=lambda operation: operation.path):
        operations = list(found)
        viewset = named.get(template, OperationViewSet)
        uploads = any(takes_files(each.input) for each in operations)
        view = viewset.as_view(
            {each.method.lower(): viewset.action_names.get(each.method, "answer") for each in operations},
            operations={each.method: each for each in operations},
            parser_classes=[MultiPartParser] if uploads else [JsonParser, FormParser, MultiPartParser],
        )
        url = path(re.sub(r"\{(\w+)\}", r"<str:\1>", template), view, name=operations[0].name)
        # Django tries them in turn, and a path with a viewset of its own is the one that is called most.
        urls.insert(0 if template in named else len(urls), url)
    return urls
