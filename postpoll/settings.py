SECRET_KEY = "skeleton"
INSTALLED_APPS = ["foundation", "elections", "sampling", "surveys", "forecasting", "rehearsal"]
