import subprocess
import sys

from tests.classroom.harness import X_WINS, running

ANY_ROUTE = {"413", "422", "503"}


def test_the_schema_documents_every_refusal(room):
    paths = room.http.get("/openapi.json").json()["paths"]
    for method, path, statuses in [
        ("post", "/games", "201 429"),
        ("get", "/games/{id}", "200 404"),
        ("post", "/games/{id}/join", "200 404 409"),
        ("post", "/games/{id}/start", "200 401 404 409"),
        ("post", "/games/{id}/moves", "200 401 404 409"),
        ("get", "/games/{id}/review", "200 404 409"),
        ("get", "/games/{id}/qr.svg", "200 404"),
        ("get", "/games/{id}/ws", "101 404 426 429"),
        ("get", "/wall/ws", "101 426 429"),
    ]:
        responses = paths[path][method]["responses"]
        assert set(responses) == set(statuses.split()) | ANY_ROUTE, path
        for status in (status for status in responses if status >= "400"):
            schema = responses[status]["content"]["application/json"]["schema"]
            assert schema == {"$ref": "#/components/schemas/Refused"}, (path, status)


def test_the_schema_keeps_its_released_names(room):
    schemas = room.http.get("/openapi.json").json()["components"]["schemas"]
    released = "Game GameReview Joined MoveReview Names Refused RoomAddress Square"
    assert {name: schemas[name]["title"] for name in schemas} == {n: n for n in released.split()}


def test_no_page_loads_a_cdn(room):
    assert room.http.get("/docs").status_code == room.http.get("/redoc").status_code == 404


def test_schemathesis_finds_no_server_error_and_nothing_undocumented(tmp_path):
    with running(tmp_path / "games.db") as room:
        waiting, (playing, (x, _)), (over, _) = room.create(), room.playing(), room.playing(X_WINS)
        # Real games and a real token, or nearly every request would stop at 404 or 401.
        (tmp_path / "schemathesis.toml").write_text(
            f'headers = {{ Authorization = "Bearer {x}" }}\n'
            f'parameters = {{ id = "{playing}" }}\n'
            f'[[operations]]\ninclude-operation-id = "join_game"\n'
            f'parameters = {{ id = "{waiting}" }}\n'
            f'[[operations]]\ninclude-operation-id = "review_game"\n'
            f'parameters = {{ id = "{over}" }}\n'
            f'[[operations]]\ninclude-path-regex = "^/views/reviews"\n'
            f'parameters = {{ id = "{over}" }}\n'
        )
        checks = "not_a_server_error,status_code_conformance,content_type_conformance,"
        checks += "response_schema_conformance"
        command = [sys.executable, "-c", "from schemathesis.cli import schemathesis as s; s()"]
        command += ["run", f"{room.url}/openapi.json", "--checks", checks, "--seed", "1"]
        command += ["--max-examples", "25", "--phases", "coverage,fuzzing"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, result.stdout + result.stderr
        assert room.get(waiting)["players"]["player2"]
        assert room.get(playing)["moves"]
