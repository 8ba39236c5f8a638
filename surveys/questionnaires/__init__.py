"""Questionnaires: reading XLSForms, their versions, checking answers, and mapping them to census categories."""
