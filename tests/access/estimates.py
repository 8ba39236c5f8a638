ACCESS = {
    "downloads": "director analyst",
    "decide-download": "director",
    "collect-download": "analyst",
}
