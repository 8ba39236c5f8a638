// Takes interviews through JavaRosa, the engine of ODK Collect. Run by ../odk_agreement.py.
// Each line read is {xform, entries, expressions}. Each line written is the state in which the entries leave the form.

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.javarosa.core.model.FormDef;
import org.javarosa.core.model.FormIndex;
import org.javarosa.core.model.condition.EvaluationContext;
import org.javarosa.core.model.data.AnswerDataFactory;
import org.javarosa.core.model.data.IAnswerData;
import org.javarosa.core.model.data.UncastData;
import org.javarosa.core.model.instance.InstanceInitializationFactory;
import org.javarosa.core.model.instance.TreeElement;
import org.javarosa.form.api.FormEntryController;
import org.javarosa.form.api.FormEntryModel;
import org.javarosa.form.api.FormEntryPrompt;
import org.javarosa.xform.parse.XFormParser;
import org.javarosa.xform.util.XFormAnswerDataSerializer;
import org.javarosa.xpath.XPathParseTool;
import org.javarosa.xpath.expr.XPathFuncExpr;

public class JavaRosaDriver {
    static final ObjectMapper JSON = new ObjectMapper();

    public static void main(String[] arguments) throws Exception {
        var lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) {
            try {
                System.out.println(interview(JSON.readTree(line)));
            } catch (RuntimeException | XFormParser.ParseException refusal) {
                System.out.println(JSON.createObjectNode().put("refused", refusal.toString()));
            }
        }
    }

    static ObjectNode interview(JsonNode task) throws Exception {
        FormDef form = new XFormParser(new StringReader(task.get("xform").asText())).parse();
        form.initialize(true, new InstanceInitializationFactory());
        var controller = new FormEntryController(new FormEntryModel(form));
        for (JsonNode entry : task.get("entries")) {
            FormEntryPrompt prompt = walk(controller, entry.get(0).asText()).get(entry.get(0).asText());
            if (prompt == null || prompt.isReadOnly()) continue;
            String text = entry.get(1).asText();
            if (prompt.getQuestion().getDynamicChoices() != null) {
                text = String.join(" ", Arrays.stream(text.split(" ")).filter(offered(prompt)::contains).toList());
            }
            IAnswerData kind = AnswerDataFactory.template(prompt.getControlType(), prompt.getDataType());
            controller.saveAnswer(prompt.getIndex(), text.isEmpty() ? null : kind.cast(new UncastData(text)), true);
        }

        ObjectNode state = JSON.createObjectNode();
        ObjectNode questions = state.putObject("asked");
        walk(controller, null).forEach((name, prompt) -> describe(form, prompt, questions.putObject(name)));
        TreeElement root = form.getMainInstance().getRoot();
        submit(root, state.putObject("answers"));
        var texts = state.putArray("texts");
        var context = new EvaluationContext(form.getEvaluationContext(), root.getRef());
        for (JsonNode expression : task.get("expressions")) {
            try {
                Object result = XPathParseTool.parseXPath(expression.asText()).eval(form.getMainInstance(), context);
                texts.add(XPathFuncExpr.toString(result));
            } catch (RuntimeException refusal) {
                texts.addNull();
            }
        }
        return state;
    }

    /** Shows each question that is asked, up to `last`. */
    static Map<String, FormEntryPrompt> walk(FormEntryController controller, String last) {
        Map<String, FormEntryPrompt> prompts = new LinkedHashMap<>();
        controller.jumpToIndex(FormIndex.createBeginningOfFormIndex());
        for (int event; (event = controller.stepToNextEvent()) != FormEntryController.EVENT_END_OF_FORM; ) {
            if (event != FormEntryController.EVENT_QUESTION) continue;
            FormEntryPrompt prompt = controller.getModel().getQuestionPrompt();
            if (prompt.getQuestion().getDynamicChoices() != null) dropWhatIsNotOffered(controller.getModel().getForm(), prompt);
            prompts.put(prompt.getIndex().getReference().getNameLast(), prompt);
            if (prompts.containsKey(last)) break;
        }
        return prompts;
    }

    static List<String> offered(FormEntryPrompt prompt) {
        return prompt.getSelectChoices().stream().map(choice -> choice.getValue()).sorted().toList();
    }

    /** Listing the choices drops the others from the answer. Collect saves what is left on leaving the screen. */
    static void dropWhatIsNotOffered(FormDef form, FormEntryPrompt prompt) {
        var reference = prompt.getIndex().getReference();
        TreeElement element = form.getMainInstance().resolveReference(reference);
        IAnswerData before = element.getValue();
        offered(prompt);
        IAnswerData after = element.getValue();
        if (before == null || (after != null && after.uncast().getString().equals(before.uncast().getString()))) return;
        element.setValue(before);
        form.setValue(after == null || after.uncast().getString().isEmpty() ? null : after, reference, true);
    }

    static void describe(FormDef form, FormEntryPrompt prompt, ObjectNode question) {
        var reference = prompt.getIndex().getReference();
        IAnswerData answer = form.getMainInstance().resolveReference(reference).getValue();
        if (prompt.isReadOnly()) question.put("readOnly", true);
        if (answer == null && prompt.isRequired()) question.put("problem", "required");
        if (!form.evaluateConstraint(reference, answer)) question.put("problem", "constraint");
        if (prompt.getQuestion().getDynamicChoices() != null && !offered(prompt).isEmpty()) {
            question.put("choices", String.join(" ", offered(prompt)));
        }
    }

    static void submit(TreeElement element, ObjectNode answers) {
        if (!element.isRelevant() || element.getName().equals("meta")) return;
        if (element.getValue() != null) {
            Object text = new XFormAnswerDataSerializer().serializeAnswerData(element.getValue());
            answers.put(element.getName(), text.toString());
        }
        for (int child = 0; child < element.getNumChildren(); child++) submit(element.getChildAt(child), answers);
    }
}
