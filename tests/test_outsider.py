"""To an outsider, every answer of admin, REST and MCP is what it would be had the private data never existed.

The questions come from the list of operations and from admin's URLs, so a new one is asked by itself.
"""

import json
import re
from contextlib import contextmanager
from itertools import cycle, product
from urllib.parse import quote, urlencode

import pytest
from django.apps import apps
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.contrib.contenttypes.models import ContentType
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse
from rest_framework import serializers

from search.api.imports import start_import
from search.importing.jobs import Options
from search.importing.local import import_paths
from search.models import Amendment, AmendmentEdit, Change, ImportJob, Library, Paragraph, Project
from specr.accounts.oauth import urls as oauth_urls
from specr.api.operations import all_operations
from tests.support.clients import Mcp
from tests.support.connector import Connector, bearing
from tests.support.workbooks import read_workbook

pytestmark = pytest.mark.django_db

SECTION = """SECTION {number} - {word} WORK
PART 1 GENERAL
1.1 REFERENCES
A. ASTM C920-{year} Joint Sealants
1.2 SUBMITTALS
A. Product data for {word} sealant, to ASTM C920 and NFPA {year}.
1.3 WARRANTY
A. Warrant the sealant for [five] years.
B. See Section 07 92 00, Section 13 34 19 and Section 09 91 00.
C. {last}
END OF SECTION
"""
ADDENDUM = "ADDENDUM 9\n\n1. Section 07 92 00, paragraph 1.3.A: Change the sealant to a xanthic one."
# No question holds these, so no honest answer can.
NEVER_ASKED = re.compile("xanthic|confidential", re.IGNORECASE)
NAMES = {Project: "Harbour Vault", Library: "Quarry Masters"}
# Exact, misspelt, shared with the public library (whose ranks must not move), and a citation.
WORDS = ["zircaloy", "zircalloy", "sealant", "13 34 19 1.3.A"]
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
VOLATILE = re.compile(r'\b[A-Za-z0-9]{64}\b|\d{4}-\d\d-\d\dT[\d:.]+|name="form_id" value="[\w-]+"')
# These show nothing of any library or project, to an insider either.
UNRELATED = re.compile(
    r"ckan|sparql|auth/|accounts/|search/glossary|log(in|out)/|password_change|jsi18n|autocomplete"
    r"|r/|\W|search/$|.*(/add|:object_id>)/$"
)


def admin_routes(patterns=None, prefix=""):
    for pattern in patterns or get_resolver().namespace_dict["admin"][1].url_patterns:
        route = prefix + str(pattern.pattern)
        yield from admin_routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


SUBJECTS = [
    *(("rest", f"{operation.path} {operation.method}") for operation in all_operations()),
    *(("mcp", operation.tool.name) for operation in all_operations() if operation.tool),
    *(("admin", route) for route in dict.fromkeys(admin_routes())),
    *(("oauth", pattern.name) for pattern in oauth_urls.urlpatterns),
]
RELATED = [subject for subject in SUBJECTS if subject[0] != "oauth" and not UNRELATED.match(subject[1])]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def issue(owner, folder, numbers, set_name="", **wording):
    file = folder / f"{wording['word']}.txt"
    file.write_text("".join(SECTION.format(number=number, **wording) for number in numbers))
    return import_paths(owner, [file], options=Options(set=set_name))


def make_private(model, insider, folder):
    """The owner's secrets, under the names of the parameters that take them."""
    owner = model.objects.create(name=NAMES[model], description="Confidential")
    owner.groups.set(insider.groups.all(), through_defaults={"may_edit": True})
    LogEntry.objects.log_actions(insider.pk, model.objects.filter(pk=owner.pk), ADDITION)
    for name, last in {"Bid Set": "Confidential first issue.", "": "Xanthic addendum."}.items():
        job = issue(owner, folder, ["13 34 19", "07 92 00"], name, word="ZIRCALOY", year=11, last=last)
    (addendum := folder / "addendum.txt").write_text(ADDENDUM)
    import_paths(owner, [addendum])
    item = Amendment.objects.get(revision__spec__in=owner.specs.all()).paragraph_uuid
    upload = SimpleUploadedFile("confidential.txt", b"1.1 STILL QUEUED")
    start_import(insider, {f"{owner.kind}Id": str(owner.pk), "files": [upload]})
    spec = owner.specs.get(section="13 34 19")
    paragraph = Paragraph.objects.get(revision=spec.current, label="1.3.A")
    replaced = Change.objects.filter(imported_section__spec=spec).exclude(old_uuid=None).first().old_uuid
    return {
        f"{owner.kind}Id": [owner.pk, owner.name],
        "id": [spec.uuid, paragraph.uuid, replaced, job.pk, "13 34 19", "07 92 00", "13 34 19 1.3.A", item],
        "targets": ["13 34 19 1.3.B"],
        "specId": [spec.uuid],
        "revision": [spec.revisions.earliest("pk").pk],
        **{name: ["Bid Set", job.set_id] for name in ("set", "fromSet", "toSet")},
        **{name: [owner.pk, owner.name] for name in ("from", "to")},
        "importId": [job.pk],
        "copiesOf": [paragraph.uuid],
        f"search/{owner.kind}/": [owner.pk],
        "search/spec/": [spec.pk],
    }


def comparisons(secrets):
    """The private project on each side of a comparison, and the public library against its own past."""
    project = secrets["projectId"][0]
    pairs = [
        {"from": project, "to": "Open"},
        {"from": "Open", "to": project},
        {"to": "Open", "fromSet": "Bid Set"},
    ]
    return [*pairs, *(sides | {"section": "07 92 00"} for sides in pairs)]


def operation_questions(operation, secrets):
    """Each choice of the required arguments, alone and in the private project; then each other value once."""

    def values(name, field):
        if name in secrets:
            return secrets[name]
        if isinstance(field, serializers.ChoiceField):
            return list(field.choices)
        if isinstance(field, serializers.BooleanField):
            return [field.default is not True]
        return [WORDS[0], NAMES[Project]] if isinstance(field, serializers.CharField) else []

    fields = operation.input().fields
    required = {name: values(name, field) for name, field in fields.items() if field.required}
    if operation.path.startswith("ckan"):
        # No portal has this name, so none is called.
        return [dict.fromkeys(required, NAMES[Project])]
    others = [
        {name: value} for name in fields if name not in required for value in values(name, fields[name])
    ]
    bases = [dict(zip(required, chosen, strict=True)) for chosen in product(*required.values())]
    bases += [base | {"q": "sealant"} for base in bases if base.get("report") == "search"]
    if "fromSet" in fields:
        bases += [
            base | sides
            for base in bases
            if base.get("report") in (None, "compare")
            for sides in comparisons(secrets)
        ]
    in_project = [base | {"projectId": secrets["projectId"][0]} for base in bases if "projectId" in fields]
    return [*bases, *in_project, *(base | other for other, base in zip(others, cycle(bases)))]


def admin_questions(route, secrets):
    """Each is a path and, for a POST, its form."""
    [object_id] = secrets.get("".join(re.findall(r"^\w+/\w+/", route)), secrets["search/project/"])
    ids = {
        "object_id": object_id,
        "id": object_id,
        "content_type_id": ContentType.objects.get_for_model(Project).pk,
        "spec_id": secrets["specId"][0],
        "job_id": secrets["importId"][0],
        "app_label": "search",
        "url": "nowhere",
    }
    path = re.sub(r"\(\?P<(\w+)>.*\)|<(?:\w+:)?(\w+)>", lambda slot: str(ids[slot[1] or slot[2]]), route)
    path = "/admin/" + path.strip("^$")
    if UNRELATED.match(route):
        return [
            (path, None),
            *(
                (path, {"name": name})
                for model, name in NAMES.items()
                if route == f"search/{model._meta.model_name}/add/"
            ),
        ]
    keys = [] if "<" in route else ["libraryId", "projectId", "specId", "importId", "section"]
    queries = [{}, {"q": "zircalloy"}, *({key: secrets[key][0]} for key in keys)]
    if route == "":
        queries += [{"q": word} for word in WORDS]
    if route.startswith("export"):
        queries = [query | {"report": "register", "kind": "submittals"} for query in queries]
    if route == "compare/":
        queries += comparisons(secrets)
    if route.startswith("read/"):
        queries += [{key: secrets[key][0]} for key in ("set", "revision")]
    if route == "citation/":
        queries += [{"id": value} for value in secrets["id"]]
    forms = [
        {"post": "yes", "action": "delete_selected", "_selected_action": object_id},
        *({"name": NAMES[Project], "destination": f"projectId:{pk}", "files": ""} for pk in ("", object_id)),
    ]
    if route == "amendments/":
        forms = [{"id": secrets["id"][-1], "edit": "detach"}]
    if route.startswith("imports/<"):
        forms = [{"action": action} for action in ("undo", "redo", "cancel", "apply", "replace")]
    return [*((f"{path}?{urlencode(query)}", None) for query in queries), *((path, form) for form in forms)]


def oauth_questions(pattern, consent_url):
    """None of these pages has to do with libraries or projects, so a GET and a POST will do."""
    arguments = ["/mcp"] if pattern.name == "resource-metadata" else ["x"] * len(pattern.pattern.converters)
    path = reverse(f"{oauth_urls.app_name}:{pattern.name}", args=arguments)
    path = consent_url if consent_url.startswith(path) else path
    return [(path, None), (path, {"deny": "yes"})]


def all_questions(secrets):
    questions = {("admin", route): admin_questions(route, secrets) for route in admin_routes()}
    for operation in all_operations():
        rest = questions["rest", f"{operation.path} {operation.method}"] = []
        for arguments in operation_questions(operation, secrets):
            path = "/" + operation.path.format_map({name: quote(str(it)) for name, it in arguments.items()})
            rest_of = {
                name: value for name, value in arguments.items() if f"{{{name}}}" not in operation.path
            }
            rest.append(
                (f"{path}?{urlencode(rest_of)}", None) if operation.method == "GET" else (path, rest_of)
            )
            if tool := operation.tool:
                renamed = {tool.renames.get(name, name): value for name, value in arguments.items()}
                questions.setdefault(("mcp", tool.name), []).append((tool.name, renamed))
    return questions


class Asker:
    def __init__(self, user):
        self.api, self.browser = Mcp(user), Client(raise_request_exception=False)
        if user:
            self.browser.force_login(user)

    def ask(self, interface, target, form):
        client = self.browser if interface in ("admin", "oauth") else self.api.client
        if interface == "mcp":
            response = self.api.post("tools/call", {"name": target, "arguments": form})
        elif form is None:
            response = client.get(target)
        else:
            upload = {"files": SimpleUploadedFile("13 34 19.txt", b"1.1 PLANTED")} if "files" in form else {}
            response = client.post(target, form | upload)
        # A redirect's message would wait in a cookie for the next page.
        client.cookies.pop("messages", None)
        headers = {
            name: value for name, value in response.items() if name not in ("Expires", "Content-Length")
        }
        said = [
            response.status_code,
            headers,
            [str(message) for message in get_messages(response.wsgi_request)],
        ]
        content = response.getvalue()
        text = read_workbook(content) if content.startswith(b"PK") else content.decode()
        return VOLATILE.sub("", f"{json.dumps(said)}\n{text}")


def private_rows():
    owners = [owner for model in NAMES for owner in model.objects.filter(description="Confidential")]
    return [
        (owner.name, list(owner.shares.values()), list(owner.specs.values()), list(owner.imports.values()))
        for owner in owners
    ] + list(AmendmentEdit.objects.values())


def answers(asker, interface, questions):
    before = private_rows()
    for target, form in questions:
        with undone():
            answer = asker.ask(interface, target, form)
            if interface != "mcp" and form is not None:
                # What a POST makes has a new id each time.
                answer = UUID.sub("", answer) + ("" if private_rows() == before else "Private data changed.")
        yield answer


def staff(name):
    """With every permission but those over users, groups and tokens, by which one could share anything."""
    user = User.objects.create(username=name, is_staff=True)
    user.user_permissions.set(Permission.objects.exclude(content_type__app_label__in=["auth", "accounts"]))
    user.groups.add(Group.objects.create(name=name))
    return user


def askers_of(subject):
    return ["staff", "anonymous", *(["connector"] if subject[0] == "mcp" else [])]


@pytest.fixture(scope="module")
def interview(django_db_setup, django_db_blocker, tmp_path_factory):
    """For each subject: its questions, and each outsider's answers with and without the private data."""
    folder = tmp_path_factory.mktemp("outsider")
    with django_db_blocker.unblock(), undone():
        apps.get_model("ckan.Portal").objects.all().delete()
        public = Library.objects.create(name="Open", public=True)
        for name, last in {"Bid Set": "Confidential draft.", "": "Clean up."}.items():
            issue(public, folder, ["07 92 00", "03 30 00"], name, word="ORDINARY", year=18, last=last)
        draft = Paragraph.objects.filter(text="Confidential draft.").first()
        insider = staff("insider")
        outsider = staff("outsider")
        outsiders = {"staff": Asker(outsider), "anonymous": Asker(None), "connector": Asker(outsider)}
        connector = Connector(outsider)
        outsiders["connector"].api.client = bearing(connector.sign_in())
        with undone():
            library, project = (make_private(model, insider, folder) for model in (Library, Project))
            secrets = library | project
            secrets |= {"q": WORDS, "section": ["13 34 19"], "division": ["13"], "article": ["1.3"]}
            secrets |= {"files": [""], "id": [draft.uuid, *secrets["id"]]}
            secrets["revision"].append(draft.revision_id)
            assert ImportJob.objects.filter(status="done").count() == 8
            questions = all_questions(secrets)
            for pattern in oauth_urls.urlpatterns:
                questions["oauth", pattern.name] = oauth_questions(pattern, connector.consent_url())

            def ask_outsiders():
                return {
                    (name, subject): list(answers(asker, subject[0], asked))
                    for name, asker in outsiders.items()
                    for subject, asked in questions.items()
                    if name in askers_of(subject)
                }

            def sees_more(subject):
                pairs = zip(
                    answers(inside, subject[0], questions[subject]), present["staff", subject], strict=True
                )
                return any(own.replace("insider", "outsider") != other for own, other in pairs)

            # The insider goes first, to leave private data in whatever is cached.
            inside = Asker(insider)
            list(answers(inside, "rest", questions["rest", "search GET"]))
            present = ask_outsiders()
            reached = {subject for subject in RELATED if sees_more(subject)}
        return questions, present, ask_outsiders(), reached


@pytest.mark.parametrize("subject", SUBJECTS, ids=" ".join)
def test_an_outsider_learns_and_changes_nothing(interview, subject):
    questions, present, absent, _ = interview
    for asker in askers_of(subject):
        compared = zip(questions[subject], present[asker, subject], absent[asker, subject], strict=True)
        for question, answer, answer_without in compared:
            assert answer == answer_without, (asker, question)
            assert not NEVER_ASKED.search(answer), (asker, question)
            assert not answer.startswith("[5"), (asker, question)


def test_an_insider_gets_other_answers_to_the_same_questions(interview):
    *_, reached = interview
    assert reached == set(RELATED)
    assert {("admin", "sections/"), ("admin", "search/project/"), ("mcp", "search_library")} <= reached


def test_a_member_with_a_read_share_tries_every_change(tmp_path):
    """The insider has the same permissions and an edit share, which shows that the attempts are real."""
    insider, member = staff("insider"), staff("member")
    library, project = (make_private(model, insider, tmp_path) for model in (Library, Project))
    for model in NAMES:
        model.objects.get().shares.create(user=member)
    questions = all_questions(library | project | {"q": WORDS, "section": ["13 34 19"], "files": [""]})

    def changes(user):
        asker = Asker(user)
        for (interface, subject), asked in questions.items():
            posts = [question for question in asked if interface != "mcp" and question[1] is not None]
            # Logging out would end the attempts.
            said = () if UNRELATED.match(subject) else answers(asker, interface, posts)
            if any("Private data changed." in answer for answer in said):
                yield subject

    assert set(changes(member)) == set()
    by_editor = set(changes(insider))
    assert {"imports POST", "imports/{id}/undo POST", "specs/{id}/withdraw POST", "upload/"} <= by_editor
    assert not [subject for subject in by_editor if subject.startswith("search/")]
