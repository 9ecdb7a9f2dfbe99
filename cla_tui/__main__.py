from cla_tui.cli.main import main

main()
