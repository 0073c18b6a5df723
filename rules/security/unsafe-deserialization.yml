id: unsafe-deserialization
severity: block
cwe: CWE-502
title: Data is loaded by a format that can run code
why: Whoever writes that data runs code as the program when it is loaded.
reports: >-
  `pickle`, `marshal`, `dill`, `jsonpickle`, `joblib`, `shelve`, NumPy's `allow_pickle`, `node-serialize` or js-yaml's function
  types on untrusted data; `yaml.load` with no safe loader; `torch.load(weights_only=False)`. In Java, untrusted data in
  `ObjectInputStream`, `XMLDecoder`, SnakeYAML or XStream with no filter, and Jackson's default typing.
leaves: "`yaml.safe_load`, JSON, and a pickle at a local path that input does not choose."
fix: >-
  Use JSON, `yaml.safe_load`, or `torch.load(weights_only=True)`. There is no safe way to unpickle what others can write. In
  Java, read JSON into a known class, or set an `ObjectInputFilter`.
examples:
  - file: settings.py
    bad: |
      import yaml
      def parse(text):
          return yaml.load(text, Loader=yaml.Loader)
    good: |
      import yaml
      def parse(text):
          return yaml.safe_load(text)
danger: data
blocks: untrusted
sinks:
  js:
    - { call: [node-serialize.unserialize, funcster.deepDeserialize] }
    - { call: [serialize-to-js.deserialize, cryo.parse], label: a deserializer that runs code }
    - {
        call: ["js-yaml.{load,loadAll}"],
        when: unsafe-schema,
        label: a YAML schema that builds functions,
        needs: "FULL_SCHEMA|js-types",
      }
  py:
    - call:
        [
          "{pickle,cPickle,_pickle,marshal,dill,cloudpickle,joblib}.{load,loads,Unpickler}",
          "jsonpickle.{decode,loads}",
          pandas.read_pickle,
        ]
      label: a deserializer that runs code
    - call: ["yaml.{load,load_all}"]
      when: lacks-safe-loader
      arg: [0, stream]
      blocks: dynamic
      message: YAML is loaded with no safe loader, so its tags can build any Python object
    - call: ["yaml.{unsafe_load,unsafe_load_all}"]
      message: YAML is loaded with the unsafe loader, so its tags can run code
    - call: [torch.load]
      option: weights_only
      equals: [false]
      message: "`weights_only=False` unpickles the checkpoint, which can run code"
    - { call: [shelve.open, "compress_pickle.{load,loads}"], label: a deserializer that runs code }
    - { call: [numpy.load], arg: [0, file], when: allows-pickle, label: a deserializer that runs code, needs: allow_pickle }
  java:
    - {
        call: [ObjectInputStream, XMLDecoder, SerializationUtils.deserialize],
        when: reads-any-class,
        label: a deserializer that runs code,
      }
    - {
        call: ["Yaml().{load,loadAll}", XStream().fromXML],
        when: reads-any-class,
        label: a deserializer that runs code,
        needs: yaml|xstream,
      }
    - { call: ["*.enableDefaultTyping"], message: "default typing lets a document name any class to be built" }
