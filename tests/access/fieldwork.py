ACCESS = {"ballot-key": "director"}
