from askback.cli.main import run

run()
