"""Reads the lineage of a job as OpenLineage's events give it."""

import json
from functools import cached_property


def short(dataset):
    return dataset["name"].replace("/", ".").split(".")[-1]


class Lineage:
    """What OpenLineage's events say of each output, by its name."""

    def __init__(self, ws, source):
        self.run = ws.run("lineage", "emit", source, "--format", "openlineage")
        self.events = [json.loads(line) for line in self.run.out.splitlines()]

    @cached_property
    def ends(self):
        return [
            (event, output)
            for event in self.events
            if event["eventType"] != "START"
            for output in event["outputs"]
        ]

    def last(self, name):
        return [pair for pair in self.ends if name in (short(pair[1]), pair[1]["name"])][-1]

    def inputs(self, name):
        return {short(each) for each in self.last(name)[0]["inputs"]}

    def columns(self, name):
        facet = self.last(name)[1]["facets"]["columnLineage"]
        return {
            column: {
                f"{short(each)}.{each['field']} {step['subtype']}"
                for each in origins["inputFields"] + facet["dataset"]
                for step in each["transformations"]
            }
            for column, origins in facet["fields"].items()
        }

    def faults_in_cases(self, cases):
        faults = {}
        for number, line in enumerate(
            (cases / "cases/column-lineage.jsonl").read_text().splitlines()
        ):
            case = json.loads(line)
            (name,) = {
                output["name"]
                for _, output in self.ends
                if output["name"].startswith(f"case{number}.")
            }
            wanted = {
                column: {f"{each['table']}.{each['column']} {each['subtype']}" for each in origins}
                for column, origins in case["expect"].items()
            }
            if self.columns(name) != wanted:
                faults[case["id"]] = self.columns(name)
        return faults
