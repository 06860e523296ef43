"""List the settings in a configuration that contains itself, as YAML anchors allow."""


def settings(config):
    for key, value in config.items():
        if isinstance(value, dict):
            yield from settings(value)
        else:
            yield key


experiment = {"optimizer": {"lr": 0.1}}
experiment["optimizer"]["parent"] = experiment
print(list(settings(experiment)))
