"""What SpecR is timed against, each behind the least view that Django allows, with no login or limit."""

import http.client
import os
import resource
import sys
import threading
from unittest.mock import patch
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path

from search.api.search import search
from search.engine.index import postings
from search.engine.query import expansion
from specr.urls import urlpatterns as specr_urls

_PLAIN = """
SELECT id, text, rank, total, ts_headline('english', text, query, 'StartSel=<mark>, StopSel=</mark>') FROM (
    SELECT id, text, query, ts_rank_cd(vector, query) AS rank, count(*) OVER () AS total
    FROM plain, CAST(replace(websearch_to_tsquery('english', %s)::text, '&', %s) AS tsquery) AS query
    WHERE vector @@ query ORDER BY rank DESC, id LIMIT 20
) AS page
"""
_threads = threading.local()


def plain(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute(_PLAIN, [request.GET["q"], "|" if request.GET["match"] == "any" else "&"])
        return JsonResponse({"data": cursor.fetchall()})


def solr(request: HttpRequest) -> HttpResponse:
    """Solr's reply is passed on as it came, over a connection that is kept."""
    if not hasattr(_threads, "solr"):
        _threads.solr = http.client.HTTPConnection("127.0.0.1", int(os.environ["SPECR_BENCH_SOLR_PORT"]))
    _threads.solr.request("GET", f"/solr/paragraphs/select?{urlencode(request.GET.dict())}")
    reply = _threads.solr.getresponse()
    return HttpResponse(reply.read(), "application/json", reply.status)


def positions(request: HttpRequest) -> HttpResponse:
    """How many runs of words a search has the database find, in a process that has sought none yet."""
    with (
        patch.object(postings, "find_phrase", wraps=postings.find_phrase) as find_phrase,
        patch.object(expansion, "read_cached_postings", postings.read_postings),
    ):
        search(User(is_superuser=True), request.GET)
    return HttpResponse(str(find_phrase.call_count))


def peak_megabytes(request: HttpRequest) -> HttpResponse:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return HttpResponse(str(peak // (2**20 if sys.platform == "darwin" else 2**10)))


urlpatterns = [
    path("plain", plain),
    path("solr", solr),
    path("positions", positions),
    path("memory", peak_megabytes),
    *specr_urls,
]
