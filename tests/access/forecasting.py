ACCESS = {
    "projection run run-seats run-seat run-about run-file runs": "director analyst partner",
    "project run-blocs upload-result upload-result-template": "director analyst",
    "run-folder": "analyst",
}
