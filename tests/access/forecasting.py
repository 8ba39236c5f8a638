ACCESS = {
    "projection run run-seats run-seat run-about run-file runs compare-runs": "director analyst partner",
    "api-runs api-run api-run-candidates": "director analyst partner",
    "project run-blocs upload-map upload-map-template": "director analyst",
    "scenarios scenario scenario-changes scenario-coefficients api-scenarios": "director analyst",
    "run-scenario run-scenarios delete-scenario": "director analyst",
    "back-test upload-back-test upload-back-test-template": "director analyst",
    "run-folder": "analyst",
    "releases share-run release-run withdraw-run": "director",
    "public-run public-feed public-file": "public",
}
