from kingme.cli import main

main(prog_name="kingme")
