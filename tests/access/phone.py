ACCESS = {
    "phone-app phone-worker api-sign-in": "public",
    "api-caseload": "interviewer",
    "phones revoke-phone upload-unsent-work upload-unsent-work-template": "director supervisor",
}
