from upandabout.cli.main import main

main()
