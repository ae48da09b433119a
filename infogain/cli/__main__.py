from infogain.cli import main

main()
