ACCESS = {
    "weights weighting-options weigh upload-turnout upload-turnout-template": "director analyst",
    "tables switching book-of-tables methods-report api-weights api-table downloads": "director analyst",
    "decide-download": "director",
    "collect-download": "analyst",
}
