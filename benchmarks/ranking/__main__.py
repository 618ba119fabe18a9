"""Scores the ranking on judged queries, through REST. See docs/figures.md."""

from argparse import ArgumentParser
from dataclasses import replace

from tests.support.embeddings import MODEL_OFF, MODEL_ON
from tests.support.installation import scratch_installation
from tests.support.judged import embed_judged_documents, import_judged_documents, score_queries


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="also the queries that no tuning may look at")
    names = ["field", "blind", "specs", "cranfield", *["held-out"] * parser.parse_args().held_out]
    with scratch_installation(**MODEL_ON) as site:
        import_judged_documents(site)
        embed_judged_documents(site)
        for title, settings in (("model on", MODEL_ON), ("model off", MODEL_OFF)):
            with replace(site, settings=settings).serving("--no-worker") as server:
                for name in names:
                    print(f"{name}, {title}:", score_queries(server.client(), name))


if __name__ == "__main__":
    main()
