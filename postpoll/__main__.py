from postpoll.console import main

main()
