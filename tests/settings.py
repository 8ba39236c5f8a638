from postpoll.settings import *  # noqa: F403
