"""Judges what a server says of itself, with the reference tools of OpenAPI and Prometheus."""

import json
import subprocess
import sys


def validate_api(document, exchanges, metrics):
    """Each exchange is `[method, route, body, status, answer]`. Gives the metrics' types."""
    from tools.servers.installed import api_validators_python

    done = subprocess.run(
        [api_validators_python(), "-P", __file__],
        input=json.dumps([document, exchanges, metrics]),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-4000:]
    return json.loads(done.stdout)


def main():
    import jsonschema
    import openapi_spec_validator
    from prometheus_client.parser import text_string_to_metric_families

    def conform(value, described):
        jsonschema.validate(value, described["content"]["application/json"]["schema"])

    document, exchanges, metrics = json.load(sys.stdin)
    openapi_spec_validator.validate(document)
    for method, route, body, status, answer in exchanges:
        operation = document["paths"][route][method.lower()]
        if body is not None:
            conform(body, operation["requestBody"])
        if status >= 400:
            conform(answer, document["components"]["responses"]["Refusal"])
        else:
            conform(answer, operation["responses"][str(status)])
    print(json.dumps({each.name: each.type for each in text_string_to_metric_families(metrics)}))


if __name__ == "__main__":
    main()
